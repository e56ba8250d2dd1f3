"""Project roles and access checks.

`account` is None in single-user mode, where the user has the owner role in every project.
"""

from dataclasses import dataclass

from sqlalchemy import Connection

from app.errors import UserError
from app.project import Project
from app.services.auth.accounts import get_account
from app.services.projects import (
    ProjectNotFoundError,
    find_project,
    list_projects,
    set_project_deleted,
)
from app.store import accounts
from app.store.accounts import Account
from app.store.accounts import ProjectRole as ProjectRole
from app.store.database import Store


class ForbiddenError(UserError):
    """The user is authenticated, but lacks the required role."""


@dataclass(frozen=True, slots=True)
class ProjectAccess:
    """A project, and the current user's role in it."""

    project: Project
    role: ProjectRole

    def require_role(self, required_role: ProjectRole) -> Project:
        """Return the project. Raise ForbiddenError unless `role` includes `required_role`."""
        if not self.role.includes_role(required_role):
            raise ForbiddenError(
                f"Your role in this project is {self.role}, and this needs the role of "
                f"{required_role}. An owner of the project can change your role."
            )
        return self.project


def get_project_access(
    store: Store, account: Account | None, name: str, *, deleted: bool | None = False
) -> ProjectAccess:
    """Return the role of `account` in project `name`. Raise ProjectNotFoundError if it has none."""
    project = find_project(store, name, deleted=deleted)
    role = _get_account_role(project, account)
    if role is None:
        raise ProjectNotFoundError(name)
    return ProjectAccess(project, role)


def restore_deleted_project(store: Store, account: Account | None, name: str) -> Project:
    """Restore and return the deleted project `name`, of which `account` must be an owner."""
    project = get_project_access(store, account, name, deleted=True).require_role(ProjectRole.OWNER)
    set_project_deleted(project, False)
    return project


def list_accessible_projects(
    store: Store, account: Account | None, *, deleted: bool = False
) -> list[Project]:
    """Return the projects that `account` can open or, if `deleted` is true, can restore."""
    allowed_roles = [ProjectRole.OWNER] if deleted else list(ProjectRole)
    return [
        project
        for project in list_projects(store, deleted=deleted)
        if _get_account_role(project, account) in allowed_roles
    ]


def get_member_roles(project: Project) -> dict[str, ProjectRole]:
    """Return the effective role of each member of `project`, by account name."""
    with project.store.begin_read() as db:
        roles = _get_effective_roles(db, project)
        return {
            account.name: roles[account.id]
            for account in accounts.load_accounts(db).values()
            if account.id in roles
        }


def set_member_role(project: Project, name: str, role: ProjectRole | None) -> None:
    """Assign `role` to the account `name`, or remove its role if `role` is None.

    Raises UserError if that would leave `project` without an owner.
    """
    with project.store.begin_write() as db:
        roles = _get_effective_roles(db, project) | {get_account(db, name).id: role}
        if ProjectRole.OWNER not in roles.values():
            raise UserError("A project needs an owner. Make someone else an owner first.")
        for account_id, account_role in roles.items():
            accounts.set_role(db, project.id, account_id, account_role)


def _get_account_role(project: Project, account: Account | None) -> ProjectRole | None:
    if account is None:
        return ProjectRole.OWNER
    with project.store.begin_read() as db:
        return _get_effective_roles(db, project).get(account.id)


def _get_effective_roles(db: Connection, project: Project) -> dict[int, ProjectRole]:
    """Return the roles by account id, with the administrator as owner if there is no other.

    A project that was created on the command line, for example, has no stored owner.
    """
    roles = accounts.load_roles(db, project.id)
    if ProjectRole.OWNER in roles.values():
        return roles
    return roles | {
        account.id: ProjectRole.OWNER
        for account in accounts.load_accounts(db).values()
        if account.is_admin
    }

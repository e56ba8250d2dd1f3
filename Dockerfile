FROM python:3.15-slim AS build
WORKDIR /source
RUN python -m venv /opt/paraquest
COPY constraints.txt .
# PyPI's torch for Linux brings several gigabytes of GPU libraries, which Paraquest never uses.
RUN /opt/paraquest/bin/pip install --no-cache-dir --no-deps --constraint constraints.txt \
    --index-url https://download.pytorch.org/whl/cpu torch
COPY . .
RUN /opt/paraquest/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.15-slim
RUN useradd --uid 10001 --create-home paraquest && install -d -o paraquest -m 700 /data
COPY --from=build /opt/paraquest /opt/paraquest
ENV PATH=/opt/paraquest/bin:$PATH PARAQUEST_DATA=/data
USER paraquest
VOLUME /data
EXPOSE 8731
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8731); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["paraquest"]
CMD ["serve", "--host", "0.0.0.0", "--no-browser"]

"""Accuracy and performance benchmarks that run the product's code: `python run.py bench NAME`.

A benchmark is a module with `run_benchmark(data_paths: list[Path]) -> list[Metric]`, listed in
`__main__.BENCHMARKS`. It prints details as it runs. If `data_paths` is empty, it uses its default
data: the corpora in `SHARED_DIRECTORY`, generated Wugish texts, or both.
"""

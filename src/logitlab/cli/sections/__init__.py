"""One module a `--show` section, each with `show(assessment, options) -> Output`."""

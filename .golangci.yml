version: "2"
run:
  build-tags: [e2e, conformance]
linters:
  default: standard
  enable: [bodyclose, containedctx, copyloopvar, errorlint, intrange, misspell, nilerr, nolintlint, unconvert, unparam, usestdlibvars, wastedassign]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/bundlevet/bundlevet]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

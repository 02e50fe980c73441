- id: bundlevet
  name: bundlevet
  description: Check the operator bundles that the changed files belong to.
  language: golang
  entry: bundlevet check
  files: (^|/)bundle/(manifests|metadata)/
  require_serial: true

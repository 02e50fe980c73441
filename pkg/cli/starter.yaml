# yaml-language-server: $schema=https://raw.githubusercontent.com/bundlevet/bundlevet/main/docs/bundlevet.schema.json
version: 1

# The release to judge for. By default, the newest that the bundle claims to support.
# kubeVersion: "1.34"

# The generation of OLM that installs the bundle: v0 or v1.
# olm: v0

# Extra rules: operatorhub, openshift, disconnected, production.
# profile: [operatorhub]

# Rules or families to turn on and off; `bundlevet rules` lists them.
# enable: [kubelinter/latest-tag]
# disable: [kubelinter/non-isolated-pod]

# rules:
#   examples/invalid:
#     severity: error

# suppress:
#   - rule: kubelinter/run-as-non-root
#     container: manager
#     reason: The image sets its own user.

apiVersion: tekton.dev/v1
kind: Task
metadata:
  name: bundlevet
spec:
  params:
  - name: image
    description: An image built from bundlevet's Containerfile.
  - name: bundle
    default: ./bundle
  workspaces:
  - name: source
  steps:
  - name: check
    image: $(params.image)
    workingDir: $(workspaces.source.path)
    args: [check, --no-cache, $(params.bundle)]

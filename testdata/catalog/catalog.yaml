schema: olm.package
name: widget-operator
defaultChannel: stable
---
schema: olm.channel
package: widget-operator
name: stable
entries:
- name: widget-operator.v0.1.0
- name: widget-operator.v0.2.0
  replaces: widget-operator.v0.1.0
- name: widget-operator.v0.3.0
  replaces: widget-operator.v0.2.0
---
schema: olm.bundle
package: widget-operator
name: widget-operator.v0.1.0
image: registry.example.com/widget-bundle:v0.1.0
properties:
- type: olm.package
  value:
    packageName: widget-operator
    version: 0.1.0
- type: olm.gvk
  value:
    group: tools.example.com
    kind: Widget
    version: v1
- type: olm.csv.metadata
  value:
    annotations:
      alm-examples: '[{"apiVersion": "tools.example.com/v1", "kind": "Widget", "metadata": {"name": "sample"}}]'
    minKubeVersion: 1.30.0
    installModes:
    - type: AllNamespaces
      supported: true
    crdDescriptions:
      owned:
      - name: widgets.tools.example.com
        kind: Widget
        version: v1
        description: A pool of identical widgets.
---
schema: olm.bundle
package: widget-operator
name: widget-operator.v0.2.0
image: registry.example.com/widget-bundle:v0.2.0
properties:
- type: olm.package
  value:
    packageName: widget-operator
    version: 0.2.0
- type: olm.gvk
  value:
    group: tools.example.com
    kind: Widget
    version: v1
- type: olm.csv.metadata
  value:
    annotations:
      alm-examples: '[{"apiVersion": "tools.example.com/v1", "kind": "Widget", "metadata": {"name": "sample"}}]'
    minKubeVersion: 1.30.0
    installModes:
    - type: AllNamespaces
      supported: true
    crdDescriptions:
      owned:
      - name: widgets.tools.example.com
        kind: Widget
        version: v1
        description: A pool of identical widgets.
---
schema: olm.bundle
package: widget-operator
name: widget-operator.v0.3.0
image: registry.example.com/widget-bundle:v0.3.0
properties:
- type: olm.package
  value:
    packageName: widget-operator
    version: 0.3.0
- type: olm.gvk
  value:
    group: tools.example.com
    kind: Widget
    version: v1
- type: olm.csv.metadata
  value:
    annotations:
      alm-examples: '[{"apiVersion": "tools.example.com/v1", "kind": "Widget", "metadata": {"name": "sample"}}]'
    minKubeVersion: 1.30.0
    installModes:
    - type: AllNamespaces
      supported: true
    crdDescriptions:
      owned:
      - name: widgets.tools.example.com
        kind: Widget
        version: v1
        description: A pool of identical widgets.

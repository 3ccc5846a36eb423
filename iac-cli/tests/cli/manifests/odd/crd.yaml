apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: stacks.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Stack, plural: stacks}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              description: |
                Two lines,
                  which rustfmt must not indent.
              type: object
              x-kubernetes-preserve-unknown-fields: true
              required: [type]
              properties:
                # A keyword in Rust.
                type: {type: string}
                ratio: {type: number}
                size: {type: integer}
                token: {type: string, format: password}
                settings: {x-kubernetes-preserve-unknown-fields: true}
                anything: {type: array, items: {x-kubernetes-preserve-unknown-fields: true}}
                weights: {type: array, items: {type: number}}
                limits: {type: object, additionalProperties: {x-kubernetes-int-or-string: true}}
                groups: {type: object, additionalProperties: {type: array, items: {type: string}}}
                self: &place
                  type: object
                  required: [host]
                  properties: {host: {type: string}, port: {type: integer}}
                mirror: *place
                places: {type: object, additionalProperties: *place}
                hops: {type: array, items: *place}
                grid: {type: array, items: {type: array, items: *place}}

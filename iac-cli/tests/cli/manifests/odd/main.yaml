apiVersion: example.com/v1
kind: Stack
metadata:
  name: 1st
spec:
  type: large
  ratio: 0.25
  size: 5000000000
  token: hunter2
  settings: {on: off, deep: [1, two, {three: -3.5}, [], {}]}
  anything: [1, true, {a: b}, [c]]
  weights: [1, 2.5]
  limits: {cpu: 1, memory: 1Gi}
  groups: {none: [], some: [a, b]}
  self: {host: a}
  mirror: {host: a}
  places: {first: {host: a}, second: {host: "b\n c", port: 2}}
  hops: []
  grid: [[{host: a}], []]

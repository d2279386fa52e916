site_name: whytopic
theme:
  name: mkdocs
nav:
  - Files: files.md
  - Large corpora: scale.md
  - Ray benchmark: benchmarks/cluster.md

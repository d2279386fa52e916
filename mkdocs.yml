site_name: whytopic
theme:
  name: mkdocs
nav:
  - Files: files.md
  - Knowledge packs: knowledge.md
  - Evaluate: evaluate.md
  - Large corpora: scale.md
  - Ray benchmark: benchmarks/cluster.md
  - Credits: credits.md

site_name: whytopic
theme:
  name: mkdocs
nav:
  - Discover topics: discover.md
  - Coming from BERTopic: from-bertopic.md
  - Files: files.md
  - Knowledge packs: knowledge.md
  - Evaluate: evaluate.md
  - Share a report: report.md
  - Web app and API: serve.md
  - Large corpora: scale.md
  - Serving benchmark: benchmarks/serving.md
  - Ray benchmark: benchmarks/cluster.md
  - Packs benchmark: benchmarks/packs.md
  - The papers' experiments: benchmarks/papers.md
  - How discovery works: methods/discovery.md
  - Discovery benchmark: benchmarks/discovery.md
  - Credits: credits.md

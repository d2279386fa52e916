site_name: whytopic
site_description: Topics with reasons
theme:
  name: readthedocs
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
markdown_extensions:
  - toc:
      permalink: true
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_section_style: list
            filters: ["!^_"]
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false
nav:
  - Overview: index.md
  - Everyday jobs:
      - Sort texts: classify.md
      - What do people complain about?: sentiment.md
      - Discover topics: discover.md
      - Code a survey: survey.md
      - Compare times and groups: counts.md
      - Explain an answer: explain.md
      - Share a report: report.md
      - Web app and API: serve.md
  - Better answers:
      - Choose labels: labels.md
      - Teach it: teach.md
      - Keep it right in use: in-use.md
      - Evaluate: evaluate.md
      - Knowledge packs: knowledge.md
      - Other languages: languages.md
  - Files, models and scale:
      - Files: files.md
      - Save a model: models.md
      - Large corpora: scale.md
  - Moving over:
      - From BERTopic: from-bertopic.md
      - From the zero-shot pipeline: from-zero-shot.md
  - Methods:
      - Classification: methods/classification.md
      - Discovery: methods/discovery.md
      - Names and reasons: methods/names-and-reasons.md
  - Benchmarks:
      - Summary: benchmarks/index.md
      - Classification: benchmarks/classification.md
      - Sentiment: benchmarks/sentiment.md
      - Discovery: benchmarks/discovery.md
      - Teaching and use: benchmarks/teaching.md
      - Teachers and rivals: benchmarks/teachers.md
      - What each stage earns: benchmarks/stages.md
      - Names and reasons: benchmarks/names.md
      - Counts: benchmarks/counts.md
      - Speed: benchmarks/speed.md
      - Packs: benchmarks/packs.md
      - Languages: benchmarks/languages.md
      - The papers' experiments: benchmarks/papers.md
      - Serving: benchmarks/serving.md
      - Ray: benchmarks/cluster.md
  - Reference:
      - Python: api.md
      - Commands: commands.md
      - Formats and limits: formats.md
  - Project:
      - Architecture: architecture.md
      - Changelog: changelog.md
      - Credits: credits.md

site_name: whytopic
theme:
  name: mkdocs
nav:
  - Files: files.md

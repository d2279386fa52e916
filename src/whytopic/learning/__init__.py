"""The fit pipeline that both estimators share: tokenize, embed, pseudo-label, distil."""

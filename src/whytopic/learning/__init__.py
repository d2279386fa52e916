"""What both kinds of fit share: a corpus's vocabulary, its geometry, and distillation."""

"""What the papers compare with. All but entailment read texts with whytopic's own tokeniser."""

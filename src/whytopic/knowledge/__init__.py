"""Knowledge packs: terms, a graph and vectors in memory-mapped arrays, and their builders."""

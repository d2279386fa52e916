"""The experiments of the ZeSTE and CSTM papers, and a study of their settings."""

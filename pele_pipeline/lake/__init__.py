"""The data lake: table declarations, validated atomic writes, and the published database."""

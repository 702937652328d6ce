"""What several families of tools share."""

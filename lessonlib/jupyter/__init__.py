"""What happens around the notebooks: copying, opening, saving and re-running them."""

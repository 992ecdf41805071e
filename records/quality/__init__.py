"""How well each book was read: counted when its records change, and listed under the embargo."""

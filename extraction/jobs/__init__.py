"""Jobs: the table that holds them, and the django-q2 clusters that do them."""

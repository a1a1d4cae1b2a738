"""What a network says of independence and influence, and how well it foretells."""

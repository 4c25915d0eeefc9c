"""What a change did to the settings of other tools, and to the scripts that run them."""

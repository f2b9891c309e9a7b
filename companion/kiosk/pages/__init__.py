"""What each button does on each screen. A page is a function that gives its screen as it is now."""

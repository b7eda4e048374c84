"""What the player sees. Screens are pure: `base` tells how to write one."""

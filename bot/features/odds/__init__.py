"""The odds of dice: /stats, /compare, /attack, and the Odds button under a roll."""

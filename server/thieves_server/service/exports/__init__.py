"""Files to take away: results for a spreadsheet or a web site, and calendars."""

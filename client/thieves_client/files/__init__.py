"""The files that the client reads and writes: identities, notes, rosters and exports."""

"""The Thieves server: it deals, judges every move and keeps the results."""

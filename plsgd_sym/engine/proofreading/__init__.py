"""Misprints that show in the print alone. They need no meaning, so they are found in lines that no judge can follow."""

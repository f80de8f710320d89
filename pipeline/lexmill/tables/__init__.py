"""How a table is declared, and the tables that belong to no single kind of input."""

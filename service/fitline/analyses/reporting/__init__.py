"""The parts of responses that analyses share: equations, coefficient tables, notes and errors."""

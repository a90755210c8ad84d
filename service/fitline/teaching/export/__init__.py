"""Quiz export as Moodle XML and QTI."""

"""The pages under /lti."""

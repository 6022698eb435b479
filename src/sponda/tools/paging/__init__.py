"""Reading every page of a listing, whatever carries it, or saying that some rows are missing."""

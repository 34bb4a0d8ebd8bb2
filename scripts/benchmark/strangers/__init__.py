"""What the worst requests within the limits cost the other tables."""

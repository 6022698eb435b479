"""Real server products with seeded data, and questions about them."""

"""What is known of a language: function words, negations, forms, classes and frequencies."""

description: gear_pair

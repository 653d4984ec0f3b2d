description: pid

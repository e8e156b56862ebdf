SELECT t.day, count(*) FROM trips t JOIN "Big Vans" ON t.van = id GROUP BY 1;

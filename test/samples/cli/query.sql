/*+ NestLoop(l b) */
SELECT * FROM loans l JOIN books b ON b.id = l.book WHERE l.reader = 'hunter2';

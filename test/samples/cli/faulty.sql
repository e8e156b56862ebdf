/*+ SeqScan(loans) */
SELECT * FROM loans l JOIN books b ON b.id = l.book WHERE l.reader = 'Zoë';

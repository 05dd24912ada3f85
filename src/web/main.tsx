document.title = 'Chốt';

program spread_arrays
  use probe
  implicit none
  integer, parameter :: m = 7, n = 5, rows = 1000, columns = 1001
  integer, save :: grid(m, n)
  complex, save :: waves(m, n)
  character(3), save :: words(m, n)
  real(8), save :: large(rows, columns)
  real(8) :: after
  integer :: i, j, status, seed(64)
  namelist /all/ grid

  call probe_spread(grid, 4, m, n, 1)
  call probe_spread(waves, 8, m, n, 2)
  call probe_spread(words, 3, m, n, 2)
  open (10, file='small.txt')
  write (10, *) (i, i=1, m*n)
  write (10, *) (cmplx(i, -i), i=1, m*n)
  write (10, '(*(i3))') (i, i=1, m*n)
  write (10, *) '-1,,-3 2* -6 /'
  write (10, *) (-i, i=1, 8)
  rewind 10
  read (10, *) grid
  read (10, *) ((waves(i, j), j=1, n), i=1, m)
  read (10, '(*(a))') words(:, n:1:-1)
  read (10, *) grid
  read (10, *, iostat=status) grid(m:1:-2, :)
  close (10)
  print *, status, grid, waves(2:6:2, 5:1:-3), words(3, :), words(m, n)(2:3), waves(m, n)%im
  print '(7i4)', ((grid(i, j), j=1, n), i=m, 1, -1)
  line = '41 42 43'
  read (line, *) grid(1:m:3, 2)
  read (line, '(3i3)') grid(m:1:-3, 3)
  write (line, *) grid, waves(m, n), words(:, 4)
  call show()
  write (*, all)

  call probe_spread(large, 8, rows, columns, 2)
  seed = 12345
  call random_seed(put=seed)
  call random_number(large)
  call random_number(large(3, ::2))
  call random_number(large(rows, columns))
  call random_number(after)
  open (11, file='large.bin', form='unformatted')
  write (11) large
  rewind 11
  read (11) large(:, columns:1:-1)
  write (11, iostat=status) large
  close (11)
  call probe_is_sparse(large, 8_8*rows*columns)
  write (line, *) after, status, large(1, 1), large(rows, columns)
  call show()
end program

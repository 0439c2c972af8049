program statements
  use probe
  implicit none
  call types()
  call branches()
  call positions()
  call inquiries()
  call namelists()
  call asynchronous()
  print *, 'outer', noisy(3)
contains
  subroutine types()
    type pair
      integer(2) :: key
      real :: values(2)
    end type
    integer :: u, n, i, list(9), grid(4, 5), large(300, 400)
    integer(1) :: tiny
    integer(8) :: wide
    real(selected_real_kind(18)) :: extended
    real(16) :: quad
    complex(8) :: z
    complex(16) :: zq
    logical :: truth
    character(300) :: long
    character(3) :: words(3)
    character(2, 4) :: unicode(2)
    type(pair) :: pairs(2)

    list = -1
    read *, n, (list(i), i=1, n), tiny
    write (line, *) n, i, list, tiny
    call show()

    open (newunit=u, file='types.txt')
    write (u, *) 2_8**40, 1/3._16, 1/7._16, (1d0, 2d0), (3.q0, 4.q0), .true., repeat('x', 290), ' ab cd ef gh ij'
    write (u, *) 1, 2., 3., 4, 5., 6., (i, i=1, 6), ' 7,,9 /'
    rewind u
    grid = 0
    read (u, *) wide, extended, quad, z, zq, truth, long, words(3:1:-1), unicode
    read (u, *) pairs, grid(4:1:-2, 1:5:2), grid(1, 2:1), list
    write (line, *) u, wide, extended, quad, z, zq, truth, long, words, unicode, pairs, grid, list
    call show()
    close (u)

    open (10, file='types.bin', form='unformatted')
    write (10) [(i, i=1, size(large))]
    write (10) [(-i, i=1, 299*400)]
    rewind 10
    read (10) large
    read (10) large(2:, :)
    write (line, *) sum(int(large, 8)), large(1:2, 400)
    call show()
    close (10)
  end subroutine

  subroutine branches()
    integer :: status, i, list(5), got
    character(200) :: message
    character(8) :: text

    message = 'untouched'
    open (11, file='missing', status='old', iostat=status, iomsg=message)
    write (line, *) status, message
    call show()
    open (11, file='missing', status='old', err=1)
    stop 'opened'
1   open (11, file='branches.txt')
    write (11, '(a)', advance='no') 'ab'
    write (11, '(a)') 'c', 'oops', '1 2'
    write (11, '(i3)', iostat=status, iomsg=message) (1.5*i, i=1, 3)
    write (line, *) status, i, message
    call show()
    rewind 11
    read (11, '(a)', advance='no', size=got, eor=2) text
    stop 'no end of record'
2   read (11, *, err=3, iomsg=message) i
    stop 'no error'
3   list = 0
    rewind 11
    read (11, '(/)')
    read (11, *, end=4) (list(i), i=1, 5)
    stop 'no end of file'
4   write (line, *) got, text, i, list, message
    call show()
    close (11, status='nonsense', iostat=status)
    close (11)
    text = ''
    read (text, *, end=5) i
    stop 'no internal end'
5   text = 'x'
    read (text, *, iostat=i)  got
    write (line, *) status, i
    call show()
  end subroutine

  subroutine positions()
    integer :: a, b, c, at, status, length

    inquire (iolength=length) a, b, [1d0, 2d0]
    open (12, file='direct.bin', access='direct', recl=length)
    write (12, rec=3) 5, 6
    read (12, rec=3) a, b
    close (12)
    open (12, file='stream.bin', access='stream')
    write (12) 1, 2, 3
    read (12, pos=5) c
    inquire (12, pos=at)
    close (12)
    write (line, *) length, a, b, c, at
    call show()

    open (12, status='scratch')
    write (12, '(i0)') 7, 8, 9
    backspace 12
    backspace (12, iostat=status)
    read (12, *) a
    endfile 12
    flush (12, iostat=b)
    rewind (77, iostat=c)
    close (12)
    write (line, *) a, b, c, status
    call show()
  end subroutine

  subroutine inquiries()
    logical :: l(4)
    integer :: n(5)
    character(12) :: c(21)

    open (13, file='asked.txt', access='direct', form='formatted', recl=9, decimal='comma')
    write (13, '(a)', rec=2) 'x'
    inquire (file='asked.txt', exist=l(1), opened=l(2), named=l(3), pending=l(4), number=n(1), nextrec=n(2), &
             recl=n(3), size=n(4), iostat=n(5), access=c(1), form=c(2), blank=c(3), position=c(4), action=c(5), &
             delim=c(6), pad=c(7), name=c(8), sequential=c(9), direct=c(10), formatted=c(11), unformatted=c(12), &
             read=c(13), write=c(14), readwrite=c(15), convert=c(16), asynchronous=c(17), decimal=c(18), &
             encoding=c(19), round=c(20), sign=c(21))
    write (line, *) l, n, c
    call show()
    inquire (13, stream=c(1))
    close (13, status='delete')
    inquire (file='asked.txt', exist=l(1))
    write (line, *) c(1), l(1)
    call show()
  end subroutine

  subroutine namelists()
    type base
      integer :: key = 0
    end type
    type, extends(base) :: entry
      real :: values(2) = 0
      character(3) :: name = ''
    end type
    type(entry) :: entries(3)
    integer :: count, grid(2, 2), status
    character(4), allocatable :: words(:)
    namelist /settings/ count, entries, grid, words

    grid = 0
    words = ['one ', 'two ']
    open (14, file='settings.nml')
    write (14, *) "&settings count=3, entries(2)%key=4, entries(3)%values(2)=5, entries(3)%name='abc',"
    write (14, *) "grid(2,2)=6, words(2)='six' /"
    rewind 14
    read (14, settings)
    write (line, settings)
    call show()
    write (14, settings)
    read (14, settings, iostat=status)
    close (14)
    line = '&settings count=8 /'
    read (line, settings)
    write (line, *) status, count
    call show()
  end subroutine

  subroutine asynchronous()
    integer, asynchronous :: sent(3), received(3)
    integer :: id, status
    logical :: pending
    character(5) :: answer

    sent = [4, 5, 6]
    open (15, file='later.bin', form='unformatted', asynchronous='yes')
    write (15, asynchronous='yes', id=id) sent
    wait (15, id=id)
    rewind 15
    read (15, asynchronous='yes') received
    wait (15, iostat=status)
    inquire (15, asynchronous=answer, pending=pending)
    close (15)
    write (line, *) received, status, answer, pending, id
    call show()
  end subroutine

  integer function noisy(n)
    integer :: n

    open (16, file='nested.txt')
    write (16, *) 2*n
    rewind 16
    read (16, *) noisy
    close (16)
    write (line, *) noisy
    call agree()
  end function
end program

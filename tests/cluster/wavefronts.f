! RUN: %narabi explain --mpi %s | FileCheck %s
! RUN: %ranks %s
C Sweeps that read what other ranks have just written, in the old style.
      program wavefronts
      parameter (n = 301, m = 41)
      double precision u(n,m), v(n,m), change, new
CHPF$ PROCESSORS p(2,2)
CHPF$ DISTRIBUTE u(*,BLOCK)
CHPF$ DISTRIBUTE v(BLOCK,
CHPF$&   BLOCK) ONTO p
      do 10 j = 1, m
      do 10 i = 1, n
        if (mod(i+j, 3) .eq. 0) u(i,j) = mod(i*j, 13)
        if (mod(i+j, 3) .ne. 0) u(i,j) = 1
   10 v(i,j) = mod(i, 5)
      sweeps = 0
   20 change = 0
! CHECK: :[[@LINE+2]]: ranks, pipeline{{.*}}: do j
! CHECK: strip by strip
      do 30 j = 2, m-1
        do 30 i = 2, n-1
          new = (u(i-1,j) + u(i+1,j) + u(i,j-1) + u(i,j+1))/4
          change = max(change, abs(new - u(i,j)))
          u(i,j) = aint(new*64)/64
   30 continue
      sweeps = sweeps + 1
      if (change .gt. 0.1) goto 20
! CHECK: :[[@LINE+2]]: ranks, pipeline{{.*}}: do j
! CHECK: waits for the edge
      do j = 2, m-1
        do i = 2, n-1
          u(i,j) = aint(u(i+1,j-1) + u(i-1,j+1))/2
        end do
      end do
! CHECK: :[[@LINE+1]]: ranks, pipeline{{.*}}: do j
      do j = m-1, 1, -1
        do i = n-1, 1, -1
          v(i,j) = mod(v(i+1,j) + v(i,j+1) + u(i,j), 8d0)
        end do
      end do
      do while (maxval(v) .gt. 1)
        v = v/2
      end do
! CHECK: :[[@LINE+2]]: unchanged: do j
! CHECK-NEXT: Every rank runs all of it
      do j = 1, m
        v(1,mod(7*j,m)+1) = v(1,j) + 1
      end do
      if (u(5,m-1) .ge. 0) print *, sweeps, change, u(n/2,m/2), i, j
      print *, sum(u), sum(v)
      end

! RUN: %compare %s
! Complex sums that are short enough for lanes in the user's own text.
subroutine a(x,z,n)
real(8) x(n); complex(8) z(n),w
complex c
w=0
do i=1,n
w=w+cmplx(x(i),1,8)
end do
print*,'cmplx',w
w=0
do i=1,n
w=w+z(i)
end do
print*,'z',w
print*,'sum',sum(z)
print*,'dot',dot_product(z,z)
w=0
do i=1,n
w=w+x(i)*z(i)
end do
print*,'xz',w
c=0
do i=1,n
c=c+cmplx(x(i),-x(i))
end do
print*,'c4',c
w=0
do i=1,n
w=w+dcmplx(x(i),x(i))
end do
print*,'dcmplx',w
w=0
do i=1,n
w=w+x(i)
end do
print*,'real',w
end
real(8) x(100); complex(8) z(100)
x=[(i,i=1,100)];z=cmplx(x,2,8)
call a(x,z,100)
end

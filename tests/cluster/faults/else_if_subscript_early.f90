! RUN: %ranks %s --quick
! An IF guards the subscript in its ELSE IF.
integer b(10)
!HPF$ DISTRIBUTE b(BLOCK)
b = 1
k = command_argument_count()
if (k == 0) then
  print *, 'zero'
else if (b(10/k) > 0) then
  print *, 'no'
end if
end
